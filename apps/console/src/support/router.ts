import { router } from "../server/trpc";

export const supportRouter = router({});
