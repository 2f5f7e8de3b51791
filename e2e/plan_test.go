package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestALongListOfFaultsSaysWhatItLeavesOut(t *testing.T) {
	var faults []error
	for line := range maxFaultsShown + 3 {
		fault := fmt.Errorf("line %d", line)
		faults = append(faults, fault, nil, fault)
	}
	if err := joinFaults(faults); !strings.HasSuffix(err.Error(), "(and 3 more)") {
		t.Error(err)
	}
}
