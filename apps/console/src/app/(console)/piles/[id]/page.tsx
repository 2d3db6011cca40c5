export { PilePage as default } from "../../../../live/pile-page";
