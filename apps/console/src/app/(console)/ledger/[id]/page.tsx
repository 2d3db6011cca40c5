export { TransactionPage as default } from "../../../../ledger/transaction-page";
