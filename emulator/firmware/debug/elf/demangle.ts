/**
 * The qualified name in a C++ symbol (Itanium ABI, 5.1), for code that has no DWARF to name it. Parameters and template
 * arguments are left out, as they are from every name in a stack. A full demangler is 500 kB, which the player would
 * have to load too.
 */

const OPERATORS: ReadonlyMap<string, string> = new Map(
  (
    "nw: new,na: new[],dl: delete,da: delete[],ps:+,ng:-,ad:&,de:*,co:~,pl:+,mi:-,ml:*,dv:/,rm:%,an:&,or:|,eo:^,aS:=," +
    "pL:+=,mI:-=,mL:*=,dV:/=,rM:%=,aN:&=,oR:|=,eO:^=,ls:<<,rs:>>,lS:<<=,rS:>>=,eq:==,ne:!=,lt:<,gt:>,le:<=,ge:>=," +
    "nt:!,aa:&&,oo:||,pp:++,mm:--,pt:->,cl:(),ix:[],cv: cast"
  )
    .split(",")
    .map((pair) => [pair.slice(0, 2), `operator${pair.slice(3)}`]),
);

/** A thunk's offsets, the start of a local or nested name, and a method's qualifiers. */
const PREFIX = /^_Z(?:Thn?\d+_|Tvn?\d+_n?\d+_)?Z?(N[rVKRO]*)?/;
/** Within template arguments: what must be passed over whole, since it may hold digits or a letter that nests. */
const ARGUMENT_TOKEN = /L[a-z]n?\d+E|(?<=[E_])n?\d+(?=E)|[ST][\dA-Z]*_|A\d*_|[SD][a-z]|(\d+)|./y;

/** Any other symbol comes back as it is, but for the suffix of a compiler's clone, such as `.constprop.0`. */
export function demangle(symbol: string): string {
  const name = symbol.replace(/(?<=.)\..*/, "");
  const prefix = PREFIX.exec(name);
  if (!prefix) return name;
  const parts: string[] = [];
  let rest = name.slice(prefix[0].length);
  while (rest && rest[0] !== "E") {
    const sourceName = /^(L|B)?(\d+)/.exec(rest);
    let length = 2;
    if (sourceName) {
      length = sourceName[0].length + Number(sourceName[2]);
      const part = rest.slice(sourceName[0].length, length);
      if (sourceName[1] !== "B" && !part.startsWith("_GLOBAL__N")) parts.push(part);
    } else if (rest[0] === "I") length = lengthOfArguments(rest);
    else if (/^[CD]\d/.test(rest)) parts.push(`${rest[0] === "D" ? "~" : ""}${parts.at(-1)}`);
    else {
      const part = rest.startsWith("St") ? "std" : OPERATORS.get(rest.slice(0, 2));
      if (!part) return name;
      parts.push(part);
    }
    const isLast = rest.startsWith("cv") || !(prefix[1] || rest.startsWith("St"));
    rest = isLast ? "" : rest.slice(length);
  }
  return parts.join("::") || name;
}

function lengthOfArguments(text: string): number {
  let depth = 0;
  ARGUMENT_TOKEN.lastIndex = 0;
  for (let token = ARGUMENT_TOKEN.exec(text); token; token = ARGUMENT_TOKEN.exec(text)) {
    if (token[1]) ARGUMENT_TOKEN.lastIndex += Number(token[1]);
    else if (/^[INFJLX]$/.test(token[0])) depth++;
    else if (token[0] === "E" && --depth === 0) return ARGUMENT_TOKEN.lastIndex;
  }
  return text.length;
}
