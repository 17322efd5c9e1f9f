import { dim, Phrase, type Text } from "./spans.ts";

export interface Column {
  title?: string;
  right?: boolean;
  /** Cut when the table is too wide, before other columns, down to this many cells. */
  shrinksTo?: number;
}

export interface TableRow {
  cells: readonly Text[];
  /** Lines below the row, which are wrapped. */
  notes?: readonly Text[];
}

export const GAP: string = "  ";
const WIDEST_CELL: number = 100;

export function headingsOf(columns: readonly Column[]): TableRow {
  return { cells: columns.map(({ title }) => title && dim(title)) };
}

/**
 * As wide as their cells. While that is too wide in all, the column with the most to give gives a cell: first down to
 * its `shrinksTo`, and on a very narrow terminal beyond that.
 */
export function columnWidths(columns: readonly Column[], rows: readonly TableRow[], limit: number): number[] {
  const sized = columns.map(({ title = "", shrinksTo }, at) => {
    const widths = rows.map(({ cells }) => Math.min(new Phrase(cells[at]).width, WIDEST_CELL));
    const width = widths.reduce((a, b) => Math.max(a, b), title.length);
    return { width, least: shrinksTo ?? width };
  });
  const slack = ({ width, least }: { width: number; least: number }): number => width / Math.max(0.1, least);
  const total = (): number => sized.reduce((sum, { width }) => (width > 0 ? sum + GAP.length + width : sum), 0);
  while (total() > limit) sized.reduce((a, b) => (slack(b) > slack(a) ? b : a)).width--;
  return sized.map(({ width }) => width);
}
