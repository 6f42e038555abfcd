package runtime_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/internal/formats"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
)

var (
	wordPattern        = regexp.MustCompile(`%?[-\w]+`)
	declarationPattern = regexp.MustCompile(`(?m)^(declare |target |attributes |[@%!]).*\n`)
)

// interchangeableWords lists classes of tokens that can usually replace each other. The first typeClassCount classes
// are types, which are replaced everywhere so that the function stays well typed.
var interchangeableWords = [][]string{
	strings.Fields("i1 i2 i7 i8 i16 i32 i33 i64 i65 i128 i4097"),
	strings.Fields("half bfloat float double"),
	strings.Fields("f16 bf16 f32 f64 f80 f128"),
	strings.Fields("0 1 2 3 4 7 8 16 31 32 63 64 127 255 -1 -2 -128 2147483647 -9223372036854775808 undef poison"),
	strings.Fields("true false undef poison zeroinitializer null"),
	strings.Fields("add sub mul and or xor shl lshr ashr udiv sdiv urem srem"),
	strings.Fields("addi subi muli andi ori xori shli shrui shrsi divui divsi remui remsi minsi maxui ceildivsi"),
	strings.Fields("fadd fsub fmul fdiv frem"),
	strings.Fields("eq ne ult ule ugt uge slt sle sgt sge"),
	strings.Fields("oeq one olt ole ogt oge ord ueq une uno"),
	strings.Fields("nnan ninf nsz reassoc fast"),
	{"nsw", "nuw", "nuw nsw", ""},
	{"zext", "sext", "zext nneg"},
	{"umin", "umax", "smin", "smax"},
}

const typeClassCount = 3

// applyEdits replaces one token of src by another of its class for each three bytes of edits. Unlike a mutation of
// arbitrary bytes, that usually yields valid IR, which reaches the rules.
func applyEdits(src string, edits []byte) string {
	const maxEdits = 4
	for edit := range slices.Chunk(edits[:3*min(len(edits)/3, maxEdits)], 3) {
		var spans [][]int
		var candidates []string
		for _, at := range wordPattern.FindAllStringIndex(src, -1) {
			if w := src[at[0]:at[1]]; w[0] == '%' && !strings.HasPrefix(src[at[1]:], " =") || findWordClass(w) >= 0 {
				spans = append(spans, at)
			}
		}
		if spans == nil {
			break
		}
		at, choice := spans[(int(edit[0])|int(edit[1])<<8)%len(spans)], int(edit[2])
		old := src[at[0]:at[1]]
		class := findWordClass(old)
		if class >= 0 {
			candidates = interchangeableWords[class]
		} else {
			candidates = slices.DeleteFunc(
				wordPattern.FindAllString(src[:at[1]], -1),
				func(w string) bool { return w[0] != '%' },
			)
		}
		if replacement := candidates[choice%len(candidates)]; 0 <= class && class < typeClassCount {
			src = strings.ReplaceAll(src, old, replacement)
		} else {
			src = src[:at[0]] + replacement + src[at[1]:]
		}
	}
	return src
}

func findWordClass(w string) int {
	return slices.IndexFunc(interchangeableWords, func(class []string) bool { return slices.Contains(class, w) })
}

// FuzzRewriter checks that every input that parses stays valid after each rewrite, meets no cycle, parses again, and
// gives the same output from Parse and from Transform.
func FuzzRewriter(f *testing.F) {
	for _, pattern := range []string{"testdata/*.txtar", "../rules/testdata/*.ll", "../rules/testdata/*.mlir"} {
		paths, _ := filepath.Glob(pattern) // the pattern is well formed
		for _, path := range paths {
			src, err := os.ReadFile(path)
			if err != nil {
				f.Fatal(err)
			}
			if archive := txtar.Parse(src); archive.Files != nil {
				src = archive.Files[1].Data
			}
			declarations := strings.Join(declarationPattern.FindAllString(string(src), -1), "")
			for function := range strings.SplitSeq(declarationPattern.ReplaceAllString(string(src), ""), "\n\n") {
				if strings.Count(function, "@") > 1 {
					function += "\n" + declarations
				}
				f.Add(function, []byte{9, 0, 1})
			}
		}
	}
	rewriter := runtime.NewRewriter(runtime.Options{Verify: true}, generated.Library)
	f.Fuzz(func(t *testing.T, seed string, edits []byte) {
		// Verifying after each rewrite takes quadratic time, and small inputs reach the same code.
		if len(seed) > 3000 {
			return
		}
		src := []byte(applyEdits(seed, edits))
		format, opts := formats.Of("", src), text.Options{Table: generated.Table, Jobs: 1, Verify: true, Tidy: true}
		m, err := format.Parse("in", src, opts)
		if err != nil {
			return
		}
		rewrite := func(function *ir.Func) {
			if _, err := rewriter.Run(function); err != nil {
				t.Errorf("%v\n%s", err, src)
			}
		}
		for _, function := range m.Funcs() {
			rewrite(function)
		}
		var parsedOutput, streamedOutput bytes.Buffer
		if _, err := m.WriteTo(&parsedOutput); err != nil {
			t.Fatal(err)
		}
		if _, err := format.Parse("out", parsedOutput.Bytes(), opts); err != nil {
			t.Fatalf("%v\n%s\nbecame\n%s", err, src, &parsedOutput)
		}
		err = format.Transform(&streamedOutput, "in", src, opts, func() func(*ir.Func) { return rewrite })
		if err != nil || !bytes.Equal(parsedOutput.Bytes(), streamedOutput.Bytes()) {
			t.Fatalf("%s\nbecame\n%s\nbut when streamed (error: %v)\n%s", src, &parsedOutput, err, &streamedOutput)
		}
	})
}
