export { MapPage as default } from "../../../map/map-page";
