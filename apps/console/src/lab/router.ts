import { router } from "../server/trpc";

export const labRouter = router({});
