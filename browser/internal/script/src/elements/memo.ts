// What is learnt about the page during one call from Go is kept until that call ends, since the page cannot change
// meanwhile. This is what keeps a search linear in the page's size.

const filled = new Set<Map<unknown, unknown>>();

/** Drops all that has been learnt. A call that scrolls must do so. */
export function forget(): void {
  for (const answers of filled) answers.clear();
  filled.clear();
}

/** Uses await, because a page can replace queueMicrotask and Promise. */
async function forgetAfterCall(): Promise<void> {
  await undefined;
  forget();
}

/** Returns a function that computes each answer once in a call. */
export function memo<Answer>(compute: () => Answer): () => Answer;
export function memo<Key, Answer>(compute: (key: Key) => Answer): (key: Key) => Answer;
export function memo<Key, Answer>(compute: (key: Key) => Answer): (key: Key) => Answer {
  const answers = new Map<Key, Answer>();
  return (key) => {
    const known = answers.get(key);
    if (known !== undefined || answers.has(key)) return known as Answer;
    const answer = compute(key);
    if (filled.size === 0) void forgetAfterCall();
    filled.add(answers);
    answers.set(key, answer);
    return answer;
  };
}
