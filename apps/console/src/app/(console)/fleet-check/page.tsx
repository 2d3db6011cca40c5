export { CheckPage as default } from "../../../fleet/check/check-page";
