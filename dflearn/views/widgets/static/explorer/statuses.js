/** By the first letter that the kernel sends. Each status has a mark of its own, as well as a colour. */
export const STATUSES = {
  c: { name: "covered", mark: "✓" },
  f: { name: "feasible", mark: "○" },
  u: { name: "unknown", mark: "?" },
  i: { name: "infeasible", mark: "✕" },
  b: { name: "blocked", mark: "⊘", rare: true },
  d: { name: "declared", mark: "!", rare: true },
};

/** What a legend lists: a rare status only if some goal has it. */
export const explained = (statuses) =>
  Object.entries(STATUSES).filter(([letter, { rare }]) => !rare || statuses.includes(letter));
