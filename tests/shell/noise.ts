import fc from "fast-check";

const PIECES = [
  ..."'\"`$(){}[]<>|&;\\*?~#=!\n\t\0",
  ...[
    "$(",
    "${",
    "$((",
    "<<E\n",
    "\nE\n",
    "<<<",
    ":-",
    "$D",
    "a",
    "./a.sh",
    "守",
    "--",
    "-",
    "-c",
    "-e",
    "-m",
    "-r",
    "-f",
  ],
  ..."sh node python uv npm run yarn workspace env sudo eval cd for in do done if then fi case esac find -exec pwsh cp sed constructor __proto__"
    .split(" ")
    .map((word) => `${word} `),
  " ",
  " ",
];

/** Text made of what a shell treats specially. */
export const shellNoise = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 30, size: "max" })
  .map((pieces) => pieces.join(""));
