export { WorldsPage as default } from "../../../fleet/worlds-page";
