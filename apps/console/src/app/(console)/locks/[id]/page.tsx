export { LockPage as default } from "../../../../live/lock-page";
