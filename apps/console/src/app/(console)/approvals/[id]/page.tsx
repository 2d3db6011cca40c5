export { RequestPage as default } from "../../../../approvals/request-page";
