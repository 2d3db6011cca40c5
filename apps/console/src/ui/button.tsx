import type { ComponentProps } from "react";

const VARIANTS = {
  primary: "bg-accent-solid text-on-solid shadow-xs hover:brightness-105",
  danger: "bg-bad-solid text-on-solid shadow-xs hover:brightness-105",
  secondary: "border border-edge bg-raised shadow-xs hover:bg-hover",
  ghost: "text-muted hover:bg-hover hover:text-ink",
};
const SIZES = { normal: "h-8 px-3", small: "h-6.5 px-2 text-xs" };

export interface ButtonLook {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
}

/** For a link that should look like a button. */
export function buttonClass({ variant = "secondary", size = "normal" }: ButtonLook = {}): string {
  return `inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium disabled:opacity-50 [&_svg]:size-3.5 ${VARIANTS[variant]} ${SIZES[size]}`;
}

export function Button({ variant, size, className = "", ...props }: ButtonLook & ComponentProps<"button">) {
  return <button type="button" className={`${buttonClass({ variant, size })} ${className}`} {...props} />;
}
