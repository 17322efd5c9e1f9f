import { answerCold } from "./cold.ts";

void answerCold(process.argv.slice(2));
