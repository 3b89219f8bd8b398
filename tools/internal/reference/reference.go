// Package reference writes the package's reference pages in Markdown.
package reference

import (
	"fmt"
	"strings"

	"github.com/slipway-eks/slipway/tools/internal/api"
)

// Pages returns the pages by their file names.
func Pages(pkg api.Package) map[string]string {
	pages := map[string]string{"README.md": index(pkg), "settings.md": settings(pkg.Settings), typesPage: types(pkg.Types)}
	for _, r := range pkg.Resources {
		pages[pageOf(r.Token)] = resource(r)
	}
	return pages
}

const typesPage = "types.md"

func pageOf(resource api.Token) string { return resource.Name() + ".md" }

func index(pkg api.Package) string {
	p := newPage("Reference")
	p.paragraph("Names are those of YAML and TypeScript. Python has them in snake_case, and Go and .NET in PascalCase. " +
		"An input marked *plain* cannot be another resource's output.")
	var rows [][]string
	for _, r := range pkg.Resources {
		summary, _, _ := strings.Cut(r.Description, ". ")
		rows = append(rows, []string{resourceLink(r.Token), strings.TrimSuffix(summary, ".")})
	}
	p.table([]string{"Resource", "Summary"}, rows)
	p.paragraph("[Settings](settings.md) hold for a whole stack. [Types](types.md) are the objects and enumerations in inputs and outputs.")
	return p.String()
}

func resource(r api.Resource) string {
	p := newPage(r.Token.Name())
	p.paragraph(r.Description)
	p.paragraph(deprecation(r.Deprecated))
	p.paragraph("Type: `" + string(r.Token) + "`")
	p.paragraph("## Inputs")
	p.table([]string{"Input", "Type", "Description"}, inputRows("", r.Inputs))
	p.paragraph("## Outputs")
	p.table([]string{"Output", "Type", "Description"}, outputRows(r.Outputs))
	for _, m := range r.Methods {
		p.paragraph("## Method `" + m.Name + "`")
		p.paragraph(m.Description)
		p.paragraph(deprecation(m.Deprecated))
		p.table([]string{"Argument", "Type", "Description"}, inputRows("", m.Inputs))
		if result, ok := m.PlainResult(); ok {
			p.paragraph("The result is a plain " + typeName(result.Type) + ", not an output.")
		} else {
			p.table([]string{"Result", "Type", "Description"}, outputRows(m.Outputs))
		}
	}
	return p.String()
}

func settings(o api.Object) string {
	p := newPage("Settings")
	p.paragraph(o.Description)
	p.table([]string{"Setting", "Type", "Description"}, inputRows(api.Name+":", o.Properties))
	return p.String()
}

func types(all []api.NamedType) string {
	p := newPage("Types")
	for _, t := range all {
		p.paragraph("## " + t.Token.Name())
		p.paragraph(t.Description)
		p.table([]string{"Property", "Type", "Description"}, inputRows("", t.Properties))
		var rows [][]string
		for _, v := range t.Values {
			rows = append(rows, []string{"`" + v.Value + "`", "`" + v.Name + "`", v.Description + " " + deprecation(v.Deprecated)})
		}
		p.table([]string{"Value", "Constant", "Description"}, rows)
	}
	return p.String()
}

func inputRows(prefix string, properties []api.Property) (rows [][]string) {
	for _, p := range properties {
		kind, text := typeName(p.Type), p.Description
		if p.Type.Plain {
			kind += ", *plain*"
		}
		if p.Required {
			kind += ", **required**"
		}
		if p.Default != nil {
			text += fmt.Sprintf(" Default: `%v`.", p.Default)
		}
		rows = append(rows, []string{"`" + prefix + p.Name + "`", kind, text + " " + deprecation(p.Deprecated)})
	}
	return rows
}

func outputRows(properties []api.Property) (rows [][]string) {
	for _, p := range properties {
		rows = append(rows, []string{"`" + p.Name + "`", typeName(p.Type), p.Description + " " + deprecation(p.Deprecated)})
	}
	return rows
}

func deprecation(advice string) string {
	if advice == "" {
		return ""
	}
	return "**Deprecated.** " + advice
}

func typeName(t api.Type) string {
	switch {
	case t.Kind == api.List || t.Kind == api.Map:
		if t.Parts[0].Kind == api.Union {
			return fmt.Sprintf("%s of (%s)", t.Kind, typeName(t.Parts[0]))
		}
		return fmt.Sprintf("%s of %s", t.Kind, typeName(t.Parts[0]))
	case t.Kind == api.Union:
		var members []string
		for _, member := range t.Parts {
			members = append(members, typeName(member))
		}
		return strings.Join(members, " or ")
	case t.Token == "":
		return string(t.Kind)
	case t.Token.Package() != api.Name:
		return "`" + foreignName(t.Token) + "`"
	case t.Kind == api.Reference:
		return resourceLink(t.Token)
	}
	return fmt.Sprintf("[%s](%s#%s)", t.Token.Name(), typesPage, strings.ToLower(t.Token.Name()))
}

func resourceLink(token api.Token) string {
	return fmt.Sprintf("[%s](%s)", token.Name(), pageOf(token))
}

// foreignName spells a token as programs do: aws.iam.Role for aws:iam/role:Role.
func foreignName(token api.Token) string {
	if token.IsProvider() {
		return token.Package() + "." + token.Name()
	}
	module, version, _ := strings.Cut(strings.Split(string(token), ":")[1], "/")
	if token.Package() == "kubernetes" {
		module = strings.TrimSuffix(module, ".k8s.io") + "." + version
	}
	return token.Package() + "." + module + "." + token.Name()
}
