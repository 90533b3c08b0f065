/**
 * The texts that the parts of the nine strategies go by. A run with a strategy of the user's own stores one hash of all
 * its parts, ours included, so these are the sources of format 1, less their spacing. They are never run.
 */
export const RELEASED = {
  failures: "(batch,size,random)=>{constdrawn=sample(batch.filter((seen)=>!isSuccess(seen)),size,random)" +
    "returndrawn.length===0?[]:Array.from({length:size},(_,i)=>drawn[i%drawn.length])}",
  natural: "functionsample(items,count,random){returnshuffle([...items],random).slice(0,count)}",
  balanced: "(batch,size,random)=>{constwanted=Math.floor(size/2)+(random()<0.5?size%2:0)" +
    "constright=batch.filter(isSuccess),wrong=batch.filter((seen)=>!isSuccess(seen))" +
    "constfailed=sample(wrong,Math.max(wanted,size-right.length),random)" +
    "returnsample([...failed,...sample(right,size-failed.length,random)],size,random)}",
  byOwnGroup: "async(children,selecting)=>{consttrials=awaitselecting.trials(children)," +
    "lead=(x)=>Math.abs(x)>TOLERANCE?x:0const[winner]=trials.filter(({passed})=>passed)" +
    ".sort((a,b)=>lead(b.child-a.child)||lead(a.parent-b.parent))returnchildren[trials.indexOf(winner)]}",
  byJudge: "async(children,selecting)=>byOwnGroup([awaitselecting.judge(children)],selecting)",
  ungated: "([first])=>Promise.resolve(first)",
  always: "()=>true",
  inOddIterations: "(iteration)=>iteration%2===1",
};
