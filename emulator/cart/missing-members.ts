/**
 * Makes the library's members that carts lack say so. Each key of `advice` lists names, with `()` after a method's, and
 * its value says what to use. A member that can be read already keeps that, and refuses only to be assigned.
 */
export function refuseMembers(prototype: object, advice: Record<string, string>): void {
  for (const [members, instead] of Object.entries(advice)) {
    for (const member of members.split(" ")) {
      const name = member.replace("()", "");
      const get = Object.getOwnPropertyDescriptor(prototype, name)?.get;
      const refuse = (): never => {
        throw new TypeError(`Carts lack the library's ${get ? "assignment to " : ""}${member}. ${instead}`);
      };
      const access = name === member ? { get: get ?? refuse, set: refuse } : { value: refuse, writable: true };
      Object.defineProperty(prototype, name, access);
    }
  }
}
