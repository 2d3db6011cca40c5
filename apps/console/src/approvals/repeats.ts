import type { ItemStack } from "@sexton/protocol";

interface Payment {
  ticket: string | null;
  items: readonly ItemStack[];
}

const plain = (ticket: string | null) => (ticket ?? "").trim().replace(/^#/, "").toLowerCase();

/** How a request looks like an earlier payment: by its ticket, or by an item that both give. */
export function repeatsOf(earlier: Payment, request: Payment) {
  return {
    ticket: plain(request.ticket) !== "" && plain(request.ticket) === plain(earlier.ticket),
    items: earlier.items.some(({ itemId }) => request.items.some((item) => item.itemId === itemId)),
  };
}
