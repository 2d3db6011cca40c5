export { ItemPage as default } from "../../../../economy/item-page";
