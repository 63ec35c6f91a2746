import { among } from './options';

const CHANGING_VERBS = `
  abort activate add annotate apply approve assign attach autoremove build call cancel clean clear clone close comment
  commit connect copy cordon cp create deactivate delete deploy destroy detach disable down download drain drop edit
  enable exec execute expose flush grant import init install invoke kill label link load login logout mask merge migrate
  move mv new patch pause promote prune publish pull purge push put reboot rebuild reinstall reload remove rename reopen
  replace rerun reset resize restart restore resume revoke rm rmi rollback rotate run save scale scp set ssh start stop
  submit suspend sync taint terminate undo uninstall unlink unpublish unset up update upgrade upload use write
`.replace(/\s+/g, ' ');
/** Verbs that also count as a prefix, as in `set-policy`. Others start nouns too, such as `load-balancer`. */
const CHANGING_PREFIX =
  /^(add|apply|attach|create|delete|detach|disable|enable|remove|reset|rotate|set|start|stop|update)-/;

/** Whether a word is a verb with which programs usually change something. */
export function isChangingVerb(word: string): boolean {
  return among(word, CHANGING_VERBS) || CHANGING_PREFIX.test(word);
}
