package reference

import "strings"

type page struct{ strings.Builder }

func newPage(title string) *page {
	p := new(page)
	p.WriteString("<!-- Written by `make generate` from the Go types and their doc comments. Change those. -->\n")
	p.paragraph("# " + title)
	return p
}

// paragraph adds a block of text, unless it is empty.
func (p *page) paragraph(text string) {
	if text != "" {
		p.WriteString("\n" + text + "\n")
	}
}

// table adds a table, unless it has no rows.
func (p *page) table(headings []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	lines := []string{row(headings), strings.Repeat("|---", len(headings)) + "|"}
	for _, cells := range rows {
		lines = append(lines, row(cells))
	}
	p.paragraph(strings.Join(lines, "\n"))
}

var inCell = strings.NewReplacer("|", `\|`, "\n", "<br>")

func row(cells []string) string {
	line := "|"
	for _, cell := range cells {
		line += " " + inCell.Replace(strings.TrimSpace(cell)) + " |"
	}
	return line
}
