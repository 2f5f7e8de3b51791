// Targets and snapshots both tell words from marks and numbers by this.

export const hasLetter = (text: string): boolean => /\p{L}/u.test(text);
