package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/internal/doctor"
	"github.com/pillion-dev/pillion/internal/progress"
)

func newDoctorCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check Chrome, fonts, tools, the key and the app",
		Long:  "Check Chrome, its fonts, the tools, the model and the app. The model gets two short requests, which are billed.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withPillion(func(p *pillion.Pillion) error {
				var checks []doctor.Check
				code := exitOK
				p.Doctor(cmd.Context(), func(check doctor.Check) {
					checks = append(checks, check)
					if check.Verdict == doctor.Failed {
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

func (a *app) printCheck(check doctor.Check) {
	style := progress.StyleOf(a.stdout)
	mark := map[doctor.Verdict]string{
		doctor.Passed:  style.Good("✓"),
		doctor.Warned:  style.Warn("!"),
		doctor.Failed:  style.Bad("✗"),
		doctor.Skipped: style.Dim("-"),
	}[check.Verdict]
	fmt.Fprintln(a.stdout, mark, style.Bold(fmt.Sprintf("%-7s", check.Name)), progress.Safe(check.Detail))
}
