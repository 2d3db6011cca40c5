export { LocksPage as default } from "../../../live/locks-page";
