import { CartMachine } from "../../emulator/cart/cart-machine.ts";
import type { CartModule } from "../../emulator/cart/cart-scope.ts";

export function startCart(cart: CartModule): CartMachine {
  return new CartMachine({ name: "case", entry: "the case", factory: () => cart });
}

export function expectSame(what: string, actual: unknown, recorded: unknown): void {
  const [got, wanted] = [JSON.stringify(actual), JSON.stringify(recorded)];
  if (got !== wanted) throw new Error(`${what} is ${got}, but ${wanted} was recorded`);
}
