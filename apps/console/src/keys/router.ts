import { router } from "../server/trpc";

export const keysRouter = router({});
