// Usage: node tokens.mjs FILE
// Prints how many tokens of OpenAI's o200k_base the file has.

import { readFileSync } from "node:fs";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

console.log(countTokens(readFileSync(process.argv[2], "utf8"), { disallowedSpecial: new Set() }));
