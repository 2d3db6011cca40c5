export { ResourcesPage as default } from "../../../live/resources-page";
