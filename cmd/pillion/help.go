package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const flagGroup = "group"

// inGroup adds flags that help lists under a heading of their own.
func inGroup(flags *pflag.FlagSet, heading string, add func(*pflag.FlagSet)) {
	group := pflag.NewFlagSet(heading, pflag.ContinueOnError)
	group.SortFlags = false
	add(group)
	group.VisitAll(func(f *pflag.Flag) {
		_ = group.SetAnnotation(f.Name, flagGroup, []string{heading}) // the flag exists
		flags.AddFlag(f)
	})
}

func init() { cobra.AddTemplateFunc("groupedUsages", groupedUsages) }

func groupFlagsInHelp(root *cobra.Command) {
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), ".LocalFlags.FlagUsages", "groupedUsages .LocalFlags", 1))
}

func groupedUsages(flags *pflag.FlagSet) string {
	const width = 120
	headings, groups := []string{""}, map[string]*pflag.FlagSet{"": {}}
	flags.VisitAll(func(f *pflag.Flag) {
		heading := strings.Join(f.Annotations[flagGroup], "")
		if groups[heading] == nil {
			headings, groups[heading] = append(headings, heading), &pflag.FlagSet{}
		}
		groups[heading].AddFlag(f)
	})
	var text strings.Builder
	for _, heading := range headings {
		if heading != "" {
			text.WriteString("\n" + heading + ":\n")
		}
		text.WriteString(groups[heading].FlagUsagesWrapped(width))
	}
	return text.String()
}
