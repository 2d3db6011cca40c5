export { LedgerPage as default } from "../../../ledger/ledger-page";
