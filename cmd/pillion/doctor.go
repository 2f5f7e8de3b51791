package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/internal/progress"
)

func newDoctorCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check Chrome, fonts, tools, the key and the app",
		Long:  "Check Chrome, its fonts, the tools, the model and the app. The model gets one short request, which is billed.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withPillion(func(p *pillion.Pillion) error {
				var checks []pillion.Check
				code := exitOK
				p.Doctor(cmd.Context(), func(check pillion.Check) {
					if checks = append(checks, check); check.Verdict == pillion.CheckFailed {
						code = exitCouldNotRun
					}
					if !a.json {
						a.printCheck(check)
					}
				})
				if err := cmd.Context().Err(); err != nil {
					return err
				}
				if a.json {
					if err := json.NewEncoder(a.stdout).Encode(map[string]any{"checks": checks}); err != nil {
						return err
					}
				}
				return code
			})
		},
	}
	cmd.Flags().BoolVar(&a.json, "json", false, "print the checks as one JSON object")
	a.addSharedFlags(cmd)
	return cmd
}

func (a *app) printCheck(check pillion.Check) {
	style := progress.StyleOf(a.stdout)
	mark := map[pillion.Verdict]string{
		pillion.CheckPassed:  style.Good("✓"),
		pillion.CheckWarned:  style.Warn("!"),
		pillion.CheckFailed:  style.Bad("✗"),
		pillion.CheckSkipped: style.Dim("-"),
	}[check.Verdict]
	fmt.Fprintln(a.stdout, mark, style.Bold(fmt.Sprintf("%-7s", check.Name)), progress.Safe(check.Detail))
}
