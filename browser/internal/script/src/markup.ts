// How pages mark their rows and headings. Targets and snapshots must agree on these.

export const HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading]";
export const MARKED_ROWS = "tr, li, article, [role=row], [role=listitem], [role=article], [role=treeitem]";
export const CARD_CLASS = /(^|[\s_-])(card|tile|item|product|entry|result)(\s|$)/i;
