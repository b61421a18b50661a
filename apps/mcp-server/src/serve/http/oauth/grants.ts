// The codes and tokens that have been issued. They are kept in memory, so after a restart the client authorizes again.
import { HttpError } from '../app.ts';
import { digest, newSecret, sameSecret } from '../authentication.ts';
import { expiring, type Limits } from '../limits.ts';

export class OAuthError extends HttpError {
  constructor(code: string, message: string, status = 400, headers: Record<string, string> = {}) {
    super(status, message, headers, code);
  }
}

/** A grant is one authorization. It stays the same credential through every refresh. */
interface Grant {
  id: string;
  revoked: boolean;
}

interface Code {
  address: string;
  challenge: string;
  redirect: string;
  /** The first use of the code sets this. */
  grant?: Grant;
}

export interface Tokens {
  access_token: string;
  token_type: 'Bearer';
  expires_in: number;
  refresh_token: string;
}

function invalidGrant(message: string): OAuthError {
  return new OAuthError('invalid_grant', `${message} Authorize again.`);
}

export class Grants {
  private readonly codes;
  private readonly accessTokens;
  private readonly refreshTokens;

  constructor(private readonly limits: Limits) {
    this.codes = expiring<Code>(limits.codes, limits.codeMs, limits.now);
    this.accessTokens = expiring<Grant>(limits.accessTokens, limits.accessMs, limits.now);
    this.refreshTokens = expiring<Grant>(limits.grants, limits.refreshMs, limits.now);
  }

  /** Anyone may ask for a code, so an address that asks for too many loses its own oldest. */
  newCode(request: Omit<Code, 'grant'>): string {
    const own = [...this.codes.entries()].filter(([, code]) => code.address === request.address);
    for (const [key] of own.slice(this.limits.codesPerAddress - 1)) this.codes.delete(key);
    const code = newSecret();
    this.codes.set(digest(code), request);
    return code;
  }

  /** A code gets one try. A second try means that it has leaked, so the tokens from the first are revoked. */
  redeem(code: string, verifier: string, redirect: string): Tokens {
    const known = this.codes.get(digest(code));
    if (!known) throw invalidGrant('The code is unknown or has expired.');
    if (known.grant) {
      known.grant.revoked = true;
      throw invalidGrant('The code has been used.');
    }
    known.grant = { id: newSecret(), revoked: false };
    if (redirect !== known.redirect) throw invalidGrant('redirect_uri is not the one that the code was sent to.');
    if (!sameSecret(digest(verifier), known.challenge))
      throw invalidGrant('code_verifier does not match the code_challenge.');
    return this.issue(known.grant);
  }

  refresh(token: string): Tokens {
    const grant = this.refreshTokens.get(digest(token));
    this.refreshTokens.delete(digest(token));
    if (!grant || grant.revoked) throw invalidGrant('The refresh token is unknown, used or expired.');
    return this.issue(grant);
  }

  holderOf(accessToken: string): string | undefined {
    const grant = this.accessTokens.get(digest(accessToken));
    return grant?.revoked ? undefined : grant?.id;
  }

  private issue(grant: Grant): Tokens {
    const [access, refresh] = [newSecret(), newSecret()];
    this.accessTokens.set(digest(access), grant);
    this.refreshTokens.set(digest(refresh), grant);
    return {
      access_token: access,
      token_type: 'Bearer',
      expires_in: this.limits.accessMs / 1000,
      refresh_token: refresh,
    };
  }
}
