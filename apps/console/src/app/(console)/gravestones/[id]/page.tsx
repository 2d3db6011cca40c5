export { GravestonePage as default } from "../../../../live/gravestone-page";
