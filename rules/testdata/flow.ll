; Each function is named after the rule that must fire in it. One that starts with "kept." must remain unchanged.

target datalayout = "e-p:64:64-p1:64:64-p2:64:64-i64:64-n8:16:32:64"

declare void @use(i8)

define i8 @phi_unique_incoming(i1 %c, i8 %x) {
entry:
  br label %loop
loop:
  %v = phi i8 [ %x, %entry ], [ %v, %loop ]
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %v
}

define i8 @phi_unique_incoming_or_undef(i1 %c, i8 noundef %x) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %v = phi i8 [ %x, %left ], [ undef, %right ]
  ret i8 %v
}

define i8 @kept.may_be_poison(i1 %c, i8 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %v = phi i8 [ %x, %left ], [ undef, %right ]
  ret i8 %v
}

define i8 @phi_identical(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %v = phi i8 [ %x, %left ], [ %y, %right ]
  %w = phi i8 [ %y, %right ], [ %x, %left ]
  call void @use(i8 %v)
  ret i8 %w
}

define void @phi_dead_cycle(i1 %c) {
entry:
  br label %loop
loop:
  %v = phi i8 [ 0, %entry ], [ %n, %loop ]
  %n = add i8 %v, 1
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define i1 @phi_to_branch_condition(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %v = phi i1 [ true, %left ], [ false, %right ]
  ret i1 %v
}

define i1 @phi_to_inverted_branch_condition(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %v = phi i1 [ false, %left ], [ true, %right ]
  ret i1 %v
}

define { i8, i8 } @phi_of_extractvalues(i1 %c, { i8, i8 } %s, { i8, i8 } %t) {
entry:
  br i1 %c, label %left, label %right
left:
  %s0 = extractvalue { i8, i8 } %s, 0
  %s1 = extractvalue { i8, i8 } %s, 1
  br label %join
right:
  %t0 = extractvalue { i8, i8 } %t, 0
  %t1 = extractvalue { i8, i8 } %t, 1
  br label %join
join:
  %v = phi i8 [ %s0, %left ], [ %t0, %right ]
  %w = phi i8 [ %s1, %left ], [ %t1, %right ]
  %h = insertvalue { i8, i8 } poison, i8 %v, 0
  %r = insertvalue { i8, i8 } %h, i8 %w, 1
  ret { i8, i8 } %r
}

define { i8, i8 } @insertvalue_reuse_aggregate({ i8, i8 } %s, { i8, i8 } %t) {
  %x = extractvalue { i8, i8 } %s, 0
  %y = extractvalue { i8, i8 } %s, 1
  %h = insertvalue { i8, i8 } %t, i8 %x, 0
  %r = insertvalue { i8, i8 } %h, i8 %y, 1
  ret { i8, i8 } %r
}

define [3 x i8] @insertvalue_overwritten([3 x i8] %s, i8 %x) {
  %a = insertvalue [3 x i8] %s, i8 1, 0
  %b = insertvalue [3 x i8] %a, i8 %x, 1
  %r = insertvalue [3 x i8] %b, i8 %x, 0
  ret [3 x i8] %r
}

define i8 @extractvalue_skip_disjoint_inserts({ i8, i8 } %s, i8 %x) {
  %h = insertvalue { i8, i8 } %s, i8 %x, 0
  %r = extractvalue { i8, i8 } %h, 1
  ret i8 %r
}

define i8 @switch_known_case() {
  switch i8 3, label %a [ i8 3, label %b ]
a:
  ret i8 1
b:
  ret i8 2
}

define i8 @switch_on_add(i8 %x) {
  %v = add i8 %x, 5
  switch i8 %v, label %a [ i8 3, label %b ]
a:
  ret i8 1
b:
  ret i8 2
}

define i8 @switch_on_sub(i8 %x) {
  %v = sub i8 5, %x
  switch i8 %v, label %a [ i8 3, label %b ]
a:
  ret i8 1
b:
  ret i8 2
}

define i8 @switch_on_zext(i8 %x) {
  %v = zext i8 %x to i32
  switch i32 %v, label %a [ i32 200, label %b ]
a:
  ret i8 1
b:
  ret i8 2
}

define i8 @switch_on_sext(i8 %x) {
  %v = sext i8 %x to i32
  switch i32 %v, label %a [ i32 -3, label %b ]
a:
  ret i8 1
b:
  ret i8 2
}

define i8 @kept.case_out_of_range(i8 %x) {
  %v = sext i8 %x to i32
  switch i32 %v, label %a [ i32 200, label %b ]
a:
  ret i8 1
b:
  ret i8 2
}

define i8 @extractvalue_of_select(i1 %c) {
  %t = select i1 %c, [2 x i8] [i8 1, i8 2], [2 x i8] zeroinitializer
  %r = extractvalue [2 x i8] %t, 1
  ret i8 %r
}

define [2 x i8] @insertvalue_of_insertvalue([2 x i8] %s, i8 %x, ptr %p) {
  %t = insertvalue [2 x i8] %s, i8 1, 0
  store [2 x i8] %t, ptr %p
  %r = insertvalue [2 x i8] %t, i8 %x, 0
  ret [2 x i8] %r
}

define i8 @phi_of_extractvalues_into_aggregate(i1 %c, { i8, i8 } %s, { i8, i8 } %t, ptr %p) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = extractvalue { i8, i8 } %s, 0
  store i8 %a, ptr %p
  br label %join
right:
  %b = extractvalue { i8, i8 } %t, 0
  br label %join
join:
  %r = phi i8 [ %a, %left ], [ %b, %right ]
  %u = insertvalue { i8, i8 } %s, i8 %r, 1
  store { i8, i8 } %u, ptr %p
  ret i8 %r
}
