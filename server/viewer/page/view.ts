import type { Report, WorldState } from "bitstep";

/** One tick of a world, as the views draw it. The report can be missing for a moment. */
export interface TickData {
  state: WorldState;
  report: Report | undefined;
}

export type Legend = [label: string, colour: string][];

export interface View {
  readonly canvas: HTMLCanvasElement;
  /** Whether a world has anything for this view to draw. */
  canShow(state: WorldState): boolean;
  draw(tickData: TickData, selected: number | undefined): Legend;
  /** Brings everything into view at the next `draw`. */
  fit(): void;
}

export const CONTACT_COLOUR = "#ff5468";
export const SELECTED_COLOUR = "#ffffff";
