export { CrossingPage as default } from "../../../../ledger/crossing-page";
