export { UnitPage as default } from "../../../../ledger/unit-page";
