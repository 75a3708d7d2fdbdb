import type { ButtonMask } from "../../board/buttons.ts";
import type { St7735 } from "../../board/st7735.ts";
import type { SdCard } from "../card/sd-card.ts";
import type { SerialLine } from "../samd21/shifter.ts";
import type { TransferLog } from "./transfer-log.ts";

/**
 * The SPI bus that the panel, the card and the buttons' shift register share. Each hears it while it is selected.
 * Not modelled: contact bounce, and the panel's output, which is not connected.
 */
export class SpiBus implements SerialLine {
  readonly state = {
    panelSelected: false,
    panelTakesData: true,
    cardSelected: false,
    buttonsSelected: false,
    /** The shift register is loaded as it is selected, so only the first byte after that counts as a read. */
    buttonsAreUnread: false,
    buttons: 0 as ButtonMask,
  };

  constructor(
    private readonly panel: St7735,
    private readonly card: SdCard,
    private readonly onButtonRead: () => void,
    public log?: TransferLog,
  ) {}

  exchange(sent: Uint8Array, received: Uint8Array, start: number, end: number): boolean {
    const { state, card } = this;
    if (state.panelSelected) this.writePanel(sent, start, end);
    if (!state.cardSelected && !state.buttonsSelected) return false;
    if (end - start === 1) received[start] = state.cardSelected ? card.exchange(sent[start]) : 0xff;
    else if (state.cardSelected) card.exchangeBlock(sent, received, start, end);
    else received.fill(0xff, start, end);
    if (state.buttonsSelected) {
      // A held button reads as 0.
      received[start] &= ~state.buttons;
      if (state.buttonsAreUnread) this.onButtonRead();
      state.buttonsAreUnread = false;
    }
    return true;
  }

  onBlockEnding(bytes: number, startCycle: number, endCycle: number): void {
    if (this.state.panelSelected && this.state.panelTakesData) this.log?.expectEnd(bytes, startCycle, endCycle);
  }

  private writePanel(sent: Uint8Array, start: number, end: number): void {
    const { panel } = this;
    if (!this.state.panelTakesData) for (let i = start; i < end; i++) panel.writeCommand(sent[i]);
    else if (this.log) this.log.writeBlock(sent, start, end);
    else if (end - start === 1) panel.writeData(sent[start]);
    else panel.writeBlock(sent, start, end);
  }
}
