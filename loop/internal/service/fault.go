package service

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// A Fault is an error that a service answered with. Status is 0 if it came inside a reply and names none.
type Fault struct {
	Status                     int
	Type, Code, Param, Message string
	// header is that of the response, also when the fault came inside it.
	header http.Header
	// retryDelay is Google's advice, such as "45s".
	retryDelay string
}

func (f *Fault) Error() string {
	text := cmp.Or(f.Message, f.Code, f.Type, http.StatusText(f.Status), "the response failed, and the service gave no reason")
	if f.Status == 0 {
		return text
	}
	return fmt.Sprintf("%s (HTTP %d)", text, f.Status)
}

// ReadFault reads an error as any vendor spells it, bare or under "error".
func ReadFault(body string) *Fault {
	if !gjson.Valid(body) {
		return &Fault{}
	}
	e := gjson.Parse(body)
	if e.IsArray() { // as Vertex answers a request for a stream
		e = e.Get("0")
	}
	if inner := e.Get("error"); inner.IsObject() {
		e = inner
	}
	f := &Fault{
		Type:       cmp.Or(e.Get("type").Str, e.Get("status").Str),
		Code:       cmp.Or(e.Get("code").Str, e.Get("details.error_code").Str, e.Get("details.#(reason).reason").Str),
		Param:      e.Get("param").Str,
		Message:    fmt.Sprintf("%.1000s", cmp.Or(e.Get("message").Str, e.Get("error").Str, e.Get("detail").Str)),
		retryDelay: e.Get("details.#(retryDelay).retryDelay").Str,
	}
	// Google, OpenRouter and llama.cpp give an HTTP status as the code.
	if status := int(e.Get("code").Int()); status >= http.StatusBadRequest && http.StatusText(status) != "" {
		f.Status = status
	}
	return f
}

// Mentions reports whether the message holds one of some phrases in lower case.
// It is for faults that have no code of their own, or lose it at a gateway.
func (f *Fault) Mentions(phrases ...string) bool {
	message := strings.ToLower(f.Message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

// is tests the code and the type apart, since a service may give a known one beside a new one.
func (f *Fault) is(pattern *regexp.Regexp) bool {
	return pattern.MatchString(f.Code) || pattern.MatchString(f.Type)
}

func oneOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(` + strings.Join(patterns, "|") + `)$`)
}

var (
	badKeyCodes = oneOf("API_KEY_INVALID", "invalid_api_key", "authentication_error")
	// spentCodes say that an account is out of money. Most come as a 429, which no waiting mends.
	spentCodes = oneOf(
		"insufficient_quota", "credit_balance_exhausted", "billing_hard_limit_reached", "billing_not_active", "billing_error",
		`\w+_spend_limit_(exceeded|reached)`, `(organization_)?usage_limit_exceeded`,
	)
	tooLongCodes = oneOf(
		"context_length_exceeded", "exceed_context_size_error", "request_too_large",
		"image_dimensions_too_large", // the limit on a picture's size depends on how many there are
	)
	rateLimitCodes = oneOf(
		"rate_limit_exceeded", "rate_limit_error", "ramp_limit_exceeded", "slow_down", "too_many_requests",
		"RESOURCE_EXHAUSTED", "ThrottlingException",
	)
	outageCodes = oneOf("server_error", "server_is_overloaded", "overloaded_error", "no_capacity")
	// finalCodes blame the request or the account. Inside a reply, any other code may pass.
	finalCodes = oneOf(
		`(invalid|unsupported|image|empty_image)_\w+`, `\w+_policy(_violation)?`, "content_filter", "usage_not_included",
		"permission_error", "not_found_error", "model_not_found", "ValidationException", "AccessDeniedException",
	)
)

func (f *Fault) badKey() bool { return f.Status == http.StatusUnauthorized || f.is(badKeyCodes) }

func (f *Fault) spent() bool {
	return f.is(spentCodes) || f.Status == http.StatusPaymentRequired || f.Mentions("credit balance is too low")
}

func (f *Fault) tooLong() bool {
	return f.is(tooLongCodes) || f.Status == http.StatusRequestEntityTooLarge || f.Mentions(
		"prompt is too long", "exceed context limit", // Anthropic
		"input is too long",                    // Bedrock
		"exceeded maximum number of images",    // Azure, where a chained conversation never sheds any
		"exceeds the maximum number of tokens", // Gemini
		"maximum context length",               // vLLM and OpenRouter
	)
}

func (f *Fault) rateLimited() bool {
	return f.Status == http.StatusTooManyRequests || f.is(rateLimitCodes)
}

func (f *Fault) temporary() bool {
	advice, err := strconv.ParseBool(f.header.Get("X-Should-Retry"))
	switch {
	case err == nil && f.Status != 0:
		return advice
	case f.Status == 0:
		return f.rateLimited() || f.is(outageCodes) || !f.is(finalCodes)
	default:
		return f.rateLimited() || f.Status == http.StatusRequestTimeout || f.Status == http.StatusConflict ||
			f.Status >= http.StatusInternalServerError
	}
}

// waitInMessage is the only advice that a fault inside a stream may have.
var waitInMessage = regexp.MustCompile(`(?i)(?:try again in|retry (?:after|in)) *((?:[\d.]+ ?(?:ms|seconds?|[hms]))+)\b`)

// longestAdvice only keeps an absurd header from overflowing a Duration.
const longestAdvice = 365 * 24 * time.Hour

// retryAfter returns how long the service asks to be left alone, or 0.
func (f *Fault) retryAfter() time.Duration {
	if date, err := http.ParseTime(f.header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	number := func(name string, unit time.Duration) time.Duration {
		if n, err := strconv.ParseFloat(f.header.Get(name), 64); err == nil && n > 0 {
			return time.Duration(min(n*float64(unit), float64(longestAdvice)))
		}
		return 0
	}
	words := f.retryDelay
	if match := waitInMessage.FindStringSubmatch(f.Message); words == "" && match != nil && f.rateLimited() {
		words = strings.NewReplacer("seconds", "s", "second", "s", " ", "").Replace(strings.ToLower(match[1]))
	}
	said, _ := time.ParseDuration(words) // 0 if there are none
	return cmp.Or(number("Retry-After-Ms", time.Millisecond), number("Retry-After", time.Second), said)
}

// toolPath is how OpenAI, Chat Completions, Anthropic and Gemini point at a tool's schema.
var toolPath = regexp.MustCompile(`(?:tools\[|tools\.|function_?[dD]eclarations\[)(\d+)\]?\.(?:parameters|function\b|custom\.|input_schema)`)

// toolIndex returns the place in the request of the tool that is refused, or -1.
func (f *Fault) toolIndex() int {
	match := toolPath.FindStringSubmatch(f.Param + " " + f.Message)
	if f.Status != http.StatusBadRequest || match == nil {
		return -1
	}
	index, _ := strconv.Atoi(match[1]) // too large a number is past every list
	return index
}
