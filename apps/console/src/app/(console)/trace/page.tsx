export { TracePage as default } from "../../../ledger/trace/trace-page";
