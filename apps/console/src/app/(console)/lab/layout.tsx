export { WithoutUnitPages as default } from "../../../ui/item";
