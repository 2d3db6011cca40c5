export { ApprovalsPage as default } from "../../../approvals/approvals-page";
