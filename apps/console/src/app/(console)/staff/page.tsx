export { StaffPage as default } from "../../../staff/staff-page";
