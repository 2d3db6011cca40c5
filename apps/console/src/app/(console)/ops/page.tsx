export { OpsPage as default } from "../../../ops/ops-page";
