export interface Redaction {
  enabled: boolean;
  allowed: readonly string[];
  blocked: readonly string[];
}

export interface HttpPolicy {
  /** A URL must match a pattern of every list. No lists: any URL. An empty list: none. */
  allowLists: readonly (readonly string[])[];
  allowPrivateNetwork: boolean;
  /** When present, only these of a hook's `allowedEnvVars` are filled in. */
  allowedEnvVars?: readonly string[];
}

/** The options that govern one hook, merged over every scope that counts for it. */
export interface Policy {
  strict: boolean;
  /** Per turn, for the hooks of this dialect and for all hooks. 0 is no limit. */
  budgetMs: { dialect: number; total: number };
  retryCap: number;
  notifications: boolean;
  redaction: Redaction;
  http: HttpPolicy;
}
