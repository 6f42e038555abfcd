target datalayout = "e-p:64:64"

define ptr @src(ptr %p) {
  %a = getelementptr inbounds i32, ptr %p, i64 5
  %b = getelementptr inbounds i32, ptr %a, i64 7
  ret ptr %b
}

define ptr @tgt(ptr %p) {
  %b = getelementptr inbounds i32, ptr %p, i64 12
  ret ptr %b
}
