package report

import (
	"embed"
	"html/template"
	"io"
)

//go:embed page
var page embed.FS

// WriteHTML writes a self-contained page. Its script renders the report, and inserts all data as text nodes.
func (r *Report) WriteHTML(w io.Writer) error {
	t, err := template.ParseFS(page, "page/page.html", "page/*.css", "page/*.js")
	if err != nil {
		return err
	}
	type data struct {
		*Report
		Sources  []string `json:"sources"`
		Warnings []string `json:"warnings"`
	}
	d := data{Report: r, Warnings: r.Warnings()}
	for _, f := range r.Files {
		d.Sources = append(d.Sources, f.source.Text)
	}
	return t.Execute(w, d)
}
