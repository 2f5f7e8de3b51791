// Package manifests checks the example manifests against Kubernetes' own types.
// It is a module of its own, so that Pillion does not depend on them.
package manifests

import (
	"os"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
)

// decode refuses an unknown, repeated or mistyped field, as the API server does.
func decode[T runtime.Object](t *testing.T, name string) T {
	t.Helper()
	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(corev1.SchemeGroupVersion, &corev1.Pod{})
	scheme.AddKnownTypes(batchv1.SchemeGroupVersion, &batchv1.Job{})
	data, err := os.ReadFile("../../examples/deploy/kubernetes/" + name)
	if err != nil {
		t.Fatal(err)
	}
	object, _, err := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer().Decode(data, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return object.(T)
}

func TestPod(t *testing.T) { decode[*corev1.Pod](t, "pod.yaml") }

func TestJob(t *testing.T) { decode[*batchv1.Job](t, "job.yaml") }
