package console

import (
	"cmp"
	"strings"
)

// curl writes the command that calls an operation. A part of the path that has no example becomes a shell variable, like $ID.
func curl(method, route string, parameters []node, op node) string {
	var options, query []string
	if !isPublic(op) {
		options = append(options, header("Authorization", "Bearer $ORDERD_KEY"))
	}
	for _, p := range parameters {
		name := p.text("name")
		value := cmp.Or(p.text("example"), "$"+strings.ToUpper(strings.ReplaceAll(name, "-", "_")))
		// A shared parameter's example only explains it. One that is written in place is meant for this call.
		wanted := p.text("required") == "true" || p.own("example").Node != nil
		switch in := p.text("in"); {
		case in == "path":
			route = strings.Replace(route, "{"+name+"}", value, 1)
		case name == "Idempotency-Key":
			options = append(options, header(name, op.text("operationId")+"-1"))
		case wanted && in == "header":
			options = append(options, header(name, value))
		case wanted:
			query = append(query, name+"="+value)
		}
	}
	if len(query) > 0 {
		route += "?" + strings.Join(query, "&")
	}
	if example := jsonBody(op).at("example").json(); example != "" {
		options = append(options, "-d '"+strings.ReplaceAll(example, "'", `'\''`)+"'")
	} else if op.text("requestBody", "required") == "true" {
		options = append(options, "-d @body.json")
	}
	command := "curl"
	if method != "GET" {
		command += " -X " + method
	}
	return strings.Join(append([]string{command + ` "$ORDERD_URL` + route + `"`}, options...), " \\\n  ")
}

func header(name, value string) string {
	return `-H "` + name + ": " + strings.ReplaceAll(value, `"`, `\"`) + `"`
}

func isPublic(op node) bool { return op.at("security").Node != nil }

func jsonBody(op node) node { return op.at("requestBody", "content", "application/json") }
